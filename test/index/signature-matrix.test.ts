import { expect, test } from "bun:test";
import * as fc from "fast-check";
import { bitOf, secondHashOf } from "../../src/index/grams/signature.ts";
import { packMatrix, SignatureMatrix } from "../../src/index/grams/signature-matrix.ts";

const signature = fc.constantFrom(0, 1, 3).chain((length) => fc.uint8Array({ minLength: length, maxLength: length }));
const grams = fc.array(fc.nat(2 ** 22 - 1), { maxLength: 2 });

test("a matrix gives back its signatures, and finds the files that testing each would", async () => {
  const property = fc.asyncProperty(
    fc.array(signature, { maxLength: 150, size: "max" }),
    grams,
    fc.array(grams, { minLength: 1, maxLength: 3 }),
    async (signatures, all, options) => {
      const matrix = new SignatureMatrix(await packMatrix(signatures, async () => {}));
      expect(signatures.map((_, slot) => matrix.signatureAt(slot))).toEqual(signatures);
      const holds = (bytes, some) =>
        [...some, ...some.map(secondHashOf)]
          .map((gram) => bitOf(gram, bytes.length))
          .every((bit) => bytes[bit >> 3] & (1 << (bit & 7)));
      const expected = signatures.flatMap((bytes, slot) =>
        bytes.length > 0 && holds(bytes, all) && options.some((some) => holds(bytes, some)) ? slot : [],
      );
      const required = { grams: [...all], choices: [options.map((some) => ({ grams: [...some], choices: [] }))] };
      expect(matrix.slotsMeeting(required).sort((a, b) => a - b)).toEqual(expected);
    },
  );
  await fc.assert(property, { seed: 17, numRuns: 100 });
});
