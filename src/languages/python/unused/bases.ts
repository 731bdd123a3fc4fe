// The standard library's classes that are known to register no subclass, and to call only the methods that they declare.
import { names } from "../../shared/resolve/library.ts";

const NONE = names("");
const MAPPING = names("clear copy fromkeys get items keys move_to_end pop popitem setdefault update values");
const SEQUENCE = names("append clear copy count extend index insert pop remove reverse sort");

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
  Thread: names("daemon ident is_alive join name run start"),
};

/** Undefined for a class whose methods are not known. */
export const methodsOfBase = (base: string): ReadonlySet<string> | undefined =>
  Object.hasOwn(METHODS, base) ? METHODS[base] : undefined;
