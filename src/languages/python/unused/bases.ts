// The standard library's classes that are known to register no subclass, and to call only the methods that they declare.
import { names } from "../../shared/resolve/library.ts";

const NONE = names("");
const MAPPING = names("clear copy fromkeys get items keys move_to_end pop popitem setdefault update values");
const SEQUENCE = names("append clear copy count extend index insert pop remove reverse sort");
const SET = names(
  "add clear copy difference difference_update discard intersection intersection_update isdisjoint issubset issuperset pop remove symmetric_difference symmetric_difference_update union update",
);
const QUEUE = names(
  "_get _init _put _qsize close empty full get get_nowait join put put_nowait qsize shutdown task_done",
);

const METHODS: Record<string, ReadonlySet<string>> = {
  object: NONE,
  Generic: NONE,
  Protocol: NONE,
  ABC: NONE,
  NamedTuple: NONE,
  TypedDict: NONE,
  dict: MAPPING,
  defaultdict: MAPPING,
  OrderedDict: MAPPING,
  UserDict: MAPPING,
  list: SEQUENCE,
  tuple: SEQUENCE,
  UserList: SEQUENCE,
  set: SET,
  frozenset: SET,
  deque: names(
    "append appendleft clear copy count extend extendleft index insert maxlen pop popleft remove reverse rotate",
  ),
  Queue: QUEUE,
  LifoQueue: QUEUE,
  PriorityQueue: QUEUE,
  IntEnum: NONE,
  Flag: NONE,
  IntFlag: NONE,
  Thread: names("daemon ident is_alive join name run start"),
};

/** Undefined for a class whose methods are not known. */
export const methodsOfBase = (base: string): ReadonlySet<string> | undefined =>
  Object.hasOwn(METHODS, base) ? METHODS[base] : undefined;
