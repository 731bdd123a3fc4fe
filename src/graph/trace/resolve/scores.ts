// The scale on which overloads are compared. It imports nothing, so other constants can be made from it.

/** How well an argument suits a parameter. A nearer supertype or a narrower number scores a little more. */
export const FIT = {
  none: 0,
  unlikely: 0.5,
  unboxed: 0.9,
  anything: 1,
  generic: 1.25,
  possible: 1.5,
  converted: 2,
  subtype: 3,
  same: 4,
};
export const STEP = 0.01;

/** A guess rules nothing out, but it breaks a tie. */
export const asGuess = (fit: number): number => FIT.possible - STEP * (1 - fit / FIT.same);
