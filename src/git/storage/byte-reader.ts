import { corrupt } from "../errors.ts";

/** Reads a binary format from front to back. Reading past the end is a typed error that names `what`. */
export class ByteReader {
  constructor(
    readonly bytes: Buffer,
    readonly what: string,
    public at = 0,
  ) {}

  get done(): boolean {
    return this.at >= this.bytes.length;
  }

  /** Moves past `length` bytes and returns where they start. */
  skip(length: number): number {
    if (!(length >= 0 && this.at + length <= this.bytes.length)) throw corrupt(this.what, "it is cut short");
    this.at += length;
    return this.at - length;
  }

  byte(): number {
    return this.bytes[this.skip(1)] as number;
  }

  /** A big-endian unsigned integer of up to 6 bytes. */
  uint(length: number): number {
    return this.bytes.readUIntBE(this.skip(length), length);
  }

  take(length: number): Buffer {
    return this.bytes.subarray(this.skip(length), this.at);
  }

  text(length: number, encoding: BufferEncoding = "latin1"): string {
    return this.bytes.toString(encoding, this.skip(length), this.at);
  }

  /** The bytes before the next `terminator`, which is consumed too. */
  textUntil(terminator: number): string {
    const text = this.text(this.bytes.indexOf(terminator, this.at) - this.at);
    this.at++;
    return text;
  }

  /** Seven bits a byte, high bits first, with no redundant encodings: pack offsets, index v4 and reftable. */
  offsetVarint(): number {
    let byte = this.byte();
    let value = byte & 0x7f;
    while (byte & 0x80) {
      byte = this.byte();
      value = (value + 1) * 128 + (byte & 0x7f);
    }
    return this.checked(value);
  }

  /** Seven bits a byte, low bits first: sizes in packs and deltas. */
  sizeVarint(): number {
    let value = 0;
    for (let scale = 1, byte = 0x80; byte & 0x80; scale *= 128) {
      byte = this.byte();
      value += (byte & 0x7f) * scale;
    }
    return this.checked(value);
  }

  private checked(value: number): number {
    if (!Number.isSafeInteger(value)) throw corrupt(this.what, "a number is out of range");
    return value;
  }
}
