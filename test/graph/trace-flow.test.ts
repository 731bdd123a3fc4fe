// Receivers whose class is known only from the objects that reach them.
import { afterAll, describe, expect, test } from "bun:test";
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

  test("classes in a registry, made through a variable or by an inherited factory", () =>
    check(`
=== lib/devices.rb
class Device
  def self.build = new
  def self.kinds = @kinds ||= {}
  def self.register(name, kind) = kinds[name] = kind
end
class Lamp < Device
  def §start; end
end
class Fan < Device
  def start; end
end
Device.register(:lamp, Lamp)
kind = Device.kinds[:lamp]
kind.new.‹start›
kind.build.‹start›
Fan.build.start
`));

  test("the values of a hash, a case and a map", () =>
    check(`${DEVICES}
=== lib/home.rb
BY_ROOM = { hall: Lamp.new }
BY_ROOM.each { |_, device| device.‹start› }
BY_ROOM.each_key { |room| room.¿start? }
BY_ROOM[:hall].‹start›
def pick(dark) = case dark when true then Lamp.new else Fan.new end
pick(true).‹start›
[1, 2].map { Lamp.new }.each { |device| device.‹start› }
`));

  test("errors that are rescued or expected, a singleton, and a spec's let", async () => {
    await check(`${DEVICES}
=== spec/lamp_spec.rb
begin
  run
rescue Lamp => error
  error.‹start›
end
assert_raises(Lamp) { run }.«start»
describe Lamp do
  let(:device) { Lamp.new }
  it("starts") { device.«start» }
end
describe Fan do
  let(:device) { Fan.new }
  it("starts") { device.start }
end
`);
    await check(`
=== lib/clock.rb
class Clock
  include Singleton
  def §start; end
end
Clock.instance.«start»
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

  test("a caller whose receiver is unknown passes only what it is given", () =>
    check(`${SINKS}
=== Use.php
<?php
class Alert { function send(Sink $sink) { $sink->¿write?(); } }
class Post { function send($letter) {} }
function relay($unknown) { $unknown->send(new Mail()); }
`));

  test("a call that merely may run an override is counted, once something calls that by its own class", async () => {
    const { partial } = await check(`${SINKS}
=== Use.php
<?php
function fromOutside(Sink $sink) { $sink->¿write?(); }
function seen(Sink $sink) { $sink->‹write›(); }
seen(new Disk());
(new Disk())->«write»();
`);
    expect(String(partial)).toContain("1 use of Sink.write");
  });

  test("a test's call that merely may run an override is listed only for want of any other", async () => {
    const inTest = (call: string): string =>
      `=== tests/UseTest.php\n<?php\nfunction testIt(Sink $sink) { $sink->${call}(); }\n`;
    await check(`${SINKS}${inTest("‹write›")}`);
    await check(`${SINKS}${inTest("¿write?")}=== Use.php\n<?php\nfunction run(Sink $sink) { $sink->‹write›(); }\n`);
  });

  test("a call is not exact if an override may run in its place", () =>
    check(`
=== Use.php
<?php
class Base { function §write() {} }
class Disk extends Base { function write() { parent::«write»(); } }
class Mail extends Base {}
function fromOutside(Base $base) { $base->‹write›(); }
function sibling(Mail $mail) { $mail->«write»(); }
function known(Base $base) { $base->«write»(); }
known(new Mail());
`));

  test("a function gives each caller what that one passed", () =>
    check(`${SINKS}
=== Use.php
<?php
function checked(Sink $sink): Sink { return $sink; }
checked(new Disk())->‹write›();
checked(new Mail())->¿write?();
`));

  test("written types hold back other objects, and say what a lost one may be", () =>
    check(`${SINKS}
=== Use.php
<?php
function mailOnly(Sink $sink): Sink { return $sink instanceof Mail ? $sink : new Mail(); }
mailOnly(new Disk())->¿write?();
function loaded(): Mail { return unserialize(''); }
function flush(Sink $sink) { $sink->¿write?(); }
flush(loaded());
`));

  test("the written type of an array's items holds back other objects", () =>
    check(`${SINKS}
=== Use.php
<?php
/** @psalm-return Mail[] */
function mailAmong($all): array { return array_filter($all, 'isMail'); }
function flush(Sink $sink) { $sink->¿write?(); }
flush(mailAmong([new Disk(), new Mail()])[0]);
`));

  test("a class that a string names, and a magic method's result", () =>
    check(`
=== Use.php
<?php
/** @method static Disk spare() */
class Disk { static function §open() {} }
class Tape { static function open() {} }
class Store {
  private static string $kind = Disk::class;
  function run() { self::$kind::‹open›(); }
  function other(string $kind) { $kind::¿open?(); }
}
Disk::spare()->«open»();
`));

  test("a class on the way does not lift the interface that a receiver must have", () =>
    check(`${SINKS}
=== Use.php
<?php
interface Queued extends Sink {}
class Spool extends Base implements Queued {}
function disk(): Disk { return new Disk(); }
function flush(Queued $sink) { $sink->write(); }
$all = [disk(), new Spool()];
flush($all[1]);
`));

  test("an assignment replaces earlier values for the rest of its block", () =>
    check(`${SINKS}
=== Use.php
<?php
function flush(Sink $sink) { $sink->¿write?(); }
function retry(Sink $sink) { $sink->‹write›(); }
function run($fails) {
  $sink = new Disk();
  if ($fails) {
    $sink = new Mail();
    flush($sink);
  }
  retry($sink);
}
`));

  test("an unused setter and a mock bring no override, and the reply counts the call", async () => {
    const { partial } = await check(`${SINKS}
=== Alert.php
<?php
class Alert {
  function __construct(private Sink $sink) {}
  function setSink(Sink $sink) { $this->sink = $sink; }
  function send() { $this->sink->¿write?(); }
}
class Idle {
  private Sink $sink;
  function useSink(Sink $sink) { $this->sink = $sink; }
  function send() { $this->sink->‹write›(); }
}
new Alert(new Mail());
class AlertTest extends TestCase {
  function testSend() { new Alert($this->createMock(Sink::class)); }
}
`);
    expect(String(partial)).toContain("1 use of Sink.write");
  });

  test("array functions, generators, iterators and static properties hand objects on", () =>
    check(`${SINKS}
=== Use.php
<?php
class Pool implements IteratorAggregate {
  private static $kinds = ['disk' => Disk::class];
  private static $spare;
  private $kind;
  function __construct() { $this->kind = self::$kinds['disk']; self::$spare = new Disk(); }
  function make() { return new $this->kind(); }
  function getIterator() { return new ArrayIterator([$this->make()]); }
  function drain() { yield self::$spare; }
}
$pool = new Pool();
foreach ($pool as $one) $one->‹write›();
foreach ($pool->drain() as $other) $other->‹write›();
$all = [...[$pool->make()]];
\\array_pop($all)->‹write›();
array_map(fn ($sink) => $sink->‹write›(), $all);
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
