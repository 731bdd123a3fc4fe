// Which of several methods a call runs in Ruby and PHP: by keys, mixins, narrowings, comments and what a test is about.
import { afterAll, describe, test } from "bun:test";
import { sketchChecker } from "./trace-support.ts";

const check = sketchChecker(afterAll);

const RUBY = `
=== lib/devices.rb
class Lamp
  def §start; end
end
class Fan
  def start; end
end
class Oven
  def start; end
end
`;

const PHP = `
=== src/Devices.php
<?php
interface Device { function start(); }
class Lamp implements Device { function §start() {} }
class Fan implements Device { function start() {} }
class Oven implements Device { function start() {} }
(new Lamp())->«start»();
`;

describe("Ruby", () => {
  test("a lookup gives what is kept under its key", () =>
    check(`${RUBY}
=== lib/home.rb
class Home
  def initialize = @all = {}
  def keep(name, device) = @all[name.to_s] = device
  def [](name) = @all[name.to_s]
end
home = Home.new
home.keep(:light, Lamp.new)
home.keep(:air, Fan.new)
home[:light].‹start›
home[:air].¿start?
home[gets].‹start›
`));

  test("a pair keeps its places", () =>
    check(`${RUBY}
=== lib/home.rb
def press(pair)
  light, air = pair
  light.‹start›
  air.¿start?
  pair.reverse[1].‹start›
end
press([Lamp.new, Fan.new])
`));

  test("a test of a class narrows a variable", () =>
    check(`${RUBY}
=== lib/home.rb
def by_condition(device)
  device.«start» if device.is_a?(Lamp)
  device.start if Fan === device
  device.¿start?
end
def by_guard(device)
  return unless device.kind_of?(Lamp)
  device.«start»
end
def by_case(device)
  case device
  when Lamp then device.«start»
  when Fan then device.start
  else device.¿start?
  end
end
def by_assertion(device)
  assert_instance_of Fan, device
  device.start
end
`));

  test("YARD's types are likely", () =>
    check(`${RUBY}
=== lib/home.rb
# @param device [Lamp] what to switch
def press(device) = device.‹start›
# @param [Array<Lamp>] all
def wake(all) = all.each { |device| device.‹start› }
# @return [Lamp, nil]
def stored = Marshal.load(gets)
stored.‹start›
`));

  test("a block that is called or passed on gets what is yielded", () =>
    check(`${RUBY}
=== lib/home.rb
def borrow(&block) = block.call(Lamp.new)
def lend(&block) = borrow(&block)
borrow { |device| device.‹start› }
lend { |device| device.‹start› }
`));

  test("a spec's described class and subject", () =>
    check(`${RUBY}
=== spec/devices_spec.rb
describe Lamp do
  it("starts") { subject.«start» }
  it("is made") { described_class.new.«start» }
end
describe Fan do
  it("starts") { subject.start }
end
`));

  test("a prepended mixin runs first, and its super is the class's method", async () => {
    const sketch = (mixin: string, own: string, inSuper: string): string => `
=== lib/lamp.rb
class Lamp
  def ${own}start; end
end
module Logged
  def ${mixin}start = ${inSuper}
end
Lamp.prepend(Logged)
Lamp.new.‹start›
`;
    await check(sketch("§", "", "¿super?"));
    await check(sketch("", "§", "‹super›"));
  });

  test("a class that lacks a method has it from the one mixin that does", () =>
    check(`
=== lib/filters.rb
module Filters
  def §first(items); end
end
class Line
  def first(count); end
end
class Strainer
  def self.add(filters) = include(filters)
end
Strainer.add(Filters)
Strainer.new.‹first›([1])
gets.¿first?(1)
class Ghost
  def method_missing(*); end
end
Ghost.new.¿first?(1)
`));

  test("delegated methods are called, and hand their results on", async () => {
    await check(`${RUBY}
=== lib/home.rb
class Shelf
  def lamp = Lamp.new
end
class Wall
  def initialize
    @device = Lamp.new
    @shelf = Shelf.new
  end
  attr_reader :shelf
  def_delegators :@device, :«start», :stop
  def_delegator :@shelf, :lamp, :light
  delegate :lamp, to: :shelf
end
Wall.new.light.«start»
Wall.new.lamp.«start»
`);
    await check(`${RUBY}
=== lib/home.rb
class Dimmed < DelegateClass(Lamp); end
Dimmed.new(nil).«start»
`);
  });

  test("a name that is put together reaches the methods that start with it", () =>
    check(`${RUBY}
=== lib/home.rb
class Home
  def press(kind) = send("press_#{kind}", Lamp.new).‹start›
  def press_once(device)
    device.‹start›
    device
  end
  def hold(device) = device.¿start?
end
`));

  test("a core class has the methods of what it is made to include", () =>
    check(`
=== lib/core.rb
module Loud
  def §shout; end
end
module Quiet
  def shout; end
end
class String
  include Loud
end
class Symbol
  include Quiet
end
"a".«shout»
:a.shout
`));

  test("a fold gives what its block returns", () =>
    check(`${RUBY}
=== lib/home.rb
Lamp.new.«start»
[1].inject(Fan.new) { |_, _| Lamp.new }.‹start›
[1].inject(Fan.new) { |_, _| Oven.new }.¿start?
`));

  test("a class's own method comes before that of a module which it extends", () =>
    check(`
=== lib/named.rb
module Named
  def §label; end
end
class Pet
  extend Named
  def self.label; end
end
class Toy
  extend Named
end
Pet.label
Toy.«label»
`));

  test("a method that nothing calls by its class is called on values of no known class", () =>
    check(`
=== lib/shapes.rb
class Circle
  def §to_outline; end
end
class Square
  def to_outline; end
end
def draw(shape) = shape.‹to_outline›
def trace(shape) = shape.¿to_outline?(1)
`));

  test("but not once its objects are seen to reach a call", () =>
    check(`
=== lib/shapes.rb
class Circle
  def §to_outline; end
end
class Square
  def to_outline; end
end
def draw(shape) = shape.‹to_outline›
def trace(shape) = shape.¿to_outline?
draw(Circle.new)
`));

  test("a test's lost receiver is of the class that the file is named for", () =>
    check(`
=== lib/shapes.rb
class Circle
  def §to_outline; end
end
class Square
  def to_outline; end
end
=== test/circle_test.rb
load_shape.‹to_outline›
=== test/square_test.rb
load_shape.¿to_outline?
`));
});

describe("PHP", () => {
  test("self:: runs no override, and static:: may", async () => {
    const sketch = (base: string, heir: string, fixed: string): string => `
=== src/Shapes.php
<?php
class Shape {
  static function ${base}sides() {}
  static function fixed() { return self::${fixed}(); }
  static function late() { return static::‹sides›(); }
}
class Square extends Shape { static function ${heir}sides() {} }
Square::late();
Square::fixed();
`;
    await check(sketch("§", "", "«sides»"));
    await check(sketch("", "§", "sides"));
  });

  test("a lookup gives what is kept under its key, and a list keeps its places", () =>
    check(`${PHP}
=== src/Home.php
<?php
class Home {
  static $kinds = ['LIGHT' => Lamp::class, 'AIR' => Fan::class];
  static function make($name): Device {
    $class = self::$kinds[strtoupper($name)];
    return new $class();
  }
}
Home::make('light')->‹start›();
Home::make('air')->¿start?();
function press($pair) {
  [$light, $air] = $pair;
  $light->‹start›();
  $air->¿start?();
}
press([new Lamp(), new Fan()]);
`));

  test("defaults, data providers and callbacks supply parameters", () =>
    check(`${PHP}
=== src/Home.php
<?php
function press(Device $device = new Lamp()) { $device->‹start›(); }
function borrow(callable $use) { $use(new Lamp()); }
borrow(function (Device $device) { $device->‹start›(); });
=== tests/HomeTest.php
<?php
class HomeTest {
  static function pairs() { return [[new Lamp(), new Fan()]]; }
  /** @dataProvider pairs */
  function testPair(Device $light, Device $air) {
    $light->‹start›();
    $air->¿start?();
  }
}
`));

  test("a name that is put together reaches the methods that start with it", () =>
    check(`${PHP}
=== src/Home.php
<?php
class Home {
  function run($kind) {
    $this->{'press' . $kind}(new Lamp());
    $method = "turn$kind";
    $this->$method(new Lamp());
  }
  function pressOnce($device) { $device->‹start›(); }
  function turnOn($device) { $device->‹start›(); }
  function hold($device) { $device->¿start?(); }
}
`));

  test("count() calls a Countable's method", () =>
    check(`
=== src/Bag.php
<?php
class Bag implements \\Countable { function §count() {} }
function size(Bag $bag) { return \\«count»($bag); }
function length(array $items) { return count($items); }
`));

  test("a test that others inherit runs on all of their classes", () =>
    check(`${PHP}
=== tests/DeviceCase.php
<?php
abstract class DeviceCase {
  abstract function make();
  function testStart() { $this->make()->‹start›(); }
}
=== tests/AllTest.php
<?php
class LampTest extends DeviceCase { function make() { return new Lamp(); } }
class FanTest extends DeviceCase { function make() { return new Fan(); } }
class OvenTest extends DeviceCase { function make() { return new Oven(); } }
`));

  test("a method may be called class", () =>
    check(`${PHP}
=== src/Home.php
<?php
class Maker { function class(): Lamp {} }
(new Maker())->class()->«start»();
`));

  test("a trait reads the fields of the classes that use it", () =>
    check(`${PHP}
=== src/Home.php
<?php
trait Switched { function press() { $this->device->‹start›(); } }
class Wall {
  use Switched;
  private $device;
  function __construct() { $this->device = new Lamp(); }
}
`));

  test("of the many objects that a factory gives, a test means those that it names", () =>
    check(`${PHP}
=== src/any.php
<?php
function any($n): Device { return $n > 1 ? new Lamp() : ($n ? new Fan() : new Oven()); }
=== tests/LampTest.php
<?php
any(2)->‹start›();
=== tests/FanTest.php
<?php
any(1)->¿start?();
`));
});

describe("a receiver of no known class is taken at its name", () => {
  test("in Ruby", () =>
    check(`
=== app/models.rb
class Comment < ApplicationRecord
  def §editable_by(user); end
end
class Story < ApplicationRecord
  def editable_by(user); end
end
=== app/controller.rb
class Controller
  def edit(parent_comment, item)
    @comment = Comment.where(id: 1).first
    @comment.‹editable_by›(@user)
    parent_comment.‹editable_by›(@user)
    @story.¿editable_by?(@user)
    item.¿editable_by?(@user)
  end
end
`));

  test("in Python, where the longer name wins", () =>
    check(`
=== models.py
class Item:
    def §reprice(self): return 1
class LineItem:
    def reprice(self): return 1
=== views.py
def edit(item, line_item, elitem):
    item.‹reprice›()
    line_item.¿reprice?()
    elitem.¿reprice?()
`));
});
