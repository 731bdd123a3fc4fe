// PHP variables whose class is told by a test, an assertion or a comment.
import { afterAll, test } from "bun:test";
import { sketchChecker } from "./trace-support.ts";

const check = sketchChecker(afterAll);

const SHAPES = `
=== Shapes.php
<?php
interface Named { function name(); }
class Shape { function area() {} }
class Disc extends Shape { function §area() {} }
class Square extends Shape { function area() {} }
`;

test("instanceof holds in its branch, and no further", () =>
  check(`${SHAPES}
=== Use.php
<?php
function branches(Shape $shape) {
  if ($shape instanceof Disc) $shape->«area»();
  elseif ($shape instanceof Square) $shape->area();
  else $shape->¿area?();
  $shape->¿area?();
}
function negated(Shape $shape) {
  if (!$shape instanceof Square) {}
  else $shape->area();
}
function expressions($shape) {
  $shape instanceof Disc && $shape->«area»();
  !$shape instanceof Disc || $shape->«area»();
  $shape instanceof Square ? $shape->area() : 0;
  match (true) { $shape instanceof Disc => $shape->«area»() };
  if ($shape instanceof Disc || $shape instanceof Square) $shape->‹area›();
  $shape->¿area?();
}
`));

test("a guard, an assertion or a comment holds for the rest of its block", () =>
  check(`${SHAPES}
=== Use.php
<?php
function guarded($shapes, $shape) {
  while ($shapes) {
    if (!($shape instanceof Disc)) continue;
    $shape->«area»();
  }
  $shape->¿area?();
  if (!$shape instanceof Square) { throw new Exception(); }
  $shape->area();
}
function asserted($a, $b, $c, $test) {
  assert($a instanceof Disc);
  $a->«area»();
  $test->assertInstanceOf(Disc::class, $b);
  $b->«area»();
  /** @var Disc $c */
  $c->«area»();
}
`));

test("a test for an interface or a base keeps the class that was known", () =>
  check(`${SHAPES}
=== Use.php
<?php
function run(Disc $disc) {
  if ($disc instanceof Named) $disc->‹area›();
  if ($disc instanceof Shape) $disc->«area»();
}
`));

test("a property is narrowed too, and a class's comment gives the types of its magic ones", () =>
  check(`${SHAPES}
=== Use.php
<?php
/** @property-read Disc $cover */
class Box {
  /** @var Square */
  private $lid;
  function run() {
    if ($this->lid instanceof Disc) $this->lid->«area»();
    $this->lid->area();
    $this->cover->«area»();
  }
}
`));
