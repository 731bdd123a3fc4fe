// Receivers whose class is known only from the objects that reach them.
import { afterAll, describe, test } from "bun:test";
import { sketchChecker } from "./trace-support.ts";

const check = sketchChecker(afterAll);

const DEVICES = `
=== lib/devices.rb
class Lamp
  def §start; end
end
class Fan
  def start; end
end
`;

describe("Ruby", () => {
  test("arguments, through constructors, keywords, writers and super", () =>
    check(`${DEVICES}
=== lib/home.rb
class Switch
  attr_accessor :spare
  def initialize(device, backup: nil)
    @device = device
    @backup = backup
  end
  def press = @device.‹start›
  def hold = @backup.¿start?
  def tap_twice = spare.‹start›
end
class Dimmer < Switch
  def initialize(device)
    super
  end
end
Dimmer.new(Lamp.new)
Switch.new(Fan.new, backup: Fan.new).spare = Lamp.new
`));

  test("collections, yields and variables that a block assigns", () =>
    check(`${DEVICES}
=== lib/home.rb
class Room
  def initialize = @all = []
  def add(device) = @all << device
  def wake = @all.each { |device| device.‹start› }
  def borrow = yield(Lamp.new)
end
room = Room.new
room.add(Lamp.new)
kept = nil
room.borrow { |device| kept = device }
kept.‹start›
`));

  test("subclasses of one base keep their own objects", () =>
    check(`${DEVICES}
=== lib/home.rb
class Socket
  def initialize(device) = @device = device
end
class Wall < Socket
  def on = @device.‹start›
end
class Floor < Socket
  def on = @device.¿start?
end
Wall.new(Lamp.new)
Floor.new(Fan.new)
`));

  test("a mixin calls a method of the class that includes it", () =>
    check(`${DEVICES}
=== lib/timer.rb
module Timer
  def ring = ‹start›
end
class Lamp
  include Timer
end
`));

  test("blocks of a class's body, and instance variables outside a class", () =>
    check(`${DEVICES}
=== spec/lamp_spec.rb
class LampSpec < Spec
  def subject = Lamp.new
  it("starts") { subject.«start» }
end
describe Lamp do
  before { @device = Lamp.new }
  it("starts") { @device.«start» }
end
describe Fan do
  before { @device = Fan.new }
  it("starts") { @device.start }
end
`));

  test("classes made by a call, reopened core classes, and a mixin's class methods", async () => {
    await check(`${DEVICES}
=== lib/made.rb
Torch = Class.new(Lamp)
Torch.new.«start»
`);
    await check(`
=== lib/core.rb
class String
  def §shout; end
end
class Symbol
  def shout; end
end
"a".«shout»
:a.shout
`);
    await check(`
=== lib/named.rb
module Named
  def self.included(base) = base.extend(ClassMethods)
  module ClassMethods
    def §find; end
  end
end
class Pet
  include Named
end
Pet.«find»
`);
  });

  test("calls that pass a value round in a ring end", () =>
    check(`${DEVICES}
=== lib/ring.rb
def ping(device) = pong(device)
def pong(device)
  ping([device].first)
  device.‹start›
end
ping(Lamp.new)
`));
});

const SINKS = `
=== Sinks.php
<?php
interface Sink { function write(); }
class Base implements Sink { function write() {} }
class Disk extends Base { function §write() {} }
class Mail extends Base {}
`;

describe("PHP", () => {
  test("an override is likely only where an object that has it may arrive", () =>
    check(`${SINKS}
=== Use.php
<?php
class Archive {
  private array $sinks = [];
  function add(Sink $sink) { $this->sinks[] = $sink; }
  function flush() { foreach ($this->sinks as $sink) $sink->‹write›(); }
}
class Alert {
  function __construct(private Sink $sink) {}
  function send() { $this->sink->¿write?(); }
}
function calledFromOutside(Sink $sink) { $sink->‹write›(); }
function sibling(Mail $mail) { $mail->write(); }
$archive = new Archive();
$archive->add(new Disk());
$archive->flush();
(new Alert(new Mail()))->send();
`));

  test("a caller whose receiver is unknown may pass any object", () =>
    check(`${SINKS}
=== Use.php
<?php
class Alert { function send(Sink $sink) { $sink->‹write›(); } }
class Post { function send($letter) {} }
(new Alert())->send(new Mail());
function relay($unknown) { $unknown->send(new Disk()); }
`));

  test("a class that is passed names the result", () =>
    check(`${SINKS}
=== Use.php
<?php
class Box {
  /**
   * @template T
   * @param class-string<T> $class
   * @return T
   */
  function make(string $class) {}
}
function run(Box $box, Psr\\Container $outside) {
  $box->make(Disk::class)->«write»();
  $outside->get(Disk::class)->‹write›();
}
`));
});
