import { resultOfMember } from "../../../graph/trace/resolve/calls.ts";
import { type Library, MAP, names, results } from "../../shared/resolve/library.ts";
import { type External, external, type Maybe } from "../../shared/resolve/values.ts";

const POINTERS = names(
  "unique_ptr shared_ptr weak_ptr auto_ptr scoped_ptr intrusive_ptr optional reference_wrapper atomic iterator",
);
const ITERATOR = /^(?:const_)?(?:reverse_)?iterator$/;
const GIVES_ITERATOR = names("begin end cbegin cend rbegin rend find lower_bound upper_bound");

export const library: Library = {
  wrappers: POINTERS,
  unwrapping: names("get release value load"),
  keeping: names("lock"),
  yielding: names("at front back top"),
  passing: names("move forward ref cref"),
  scalars: results({
    "char*": "c_str data",
    int: "size length count strlen",
    bool: "empty",
    string: "str substr to_string",
  }),
  // A list of arguments is passed only as itself.
  fitOf(actual, declared, written) {
    if (declared?.kind !== "external" || declared.name !== "va_list") return undefined;
    return written?.[0] === "name" && (!actual || (actual.kind === "external" && /^(?:va_list)?$/.test(actual.name)));
  },
  // A plain pointer was read as what it points to.
  unwrap(value, from) {
    if (value.kind === "instance") return resultOfMember(from, value, "operator->") ?? value;
    if (value.kind !== "external") return value;
    const container = value.holder?.kind === "class" ? value.holder.of : value.holder;
    if (ITERATOR.test(value.name) && container?.kind === "external") return itemOf(container);
    return POINTERS.has(value.name) ? value.args[0] : value;
  },
  resultOf({ holder, name }, _args, typeArgs) {
    if (holder?.kind === "external" && holder.args.length > 0 && GIVES_ITERATOR.has(name))
      return { value: external("iterator", itemOf(holder)) };
    if (/_pointer_cast$/.test(name)) return { value: external("shared_ptr", typeArgs[0]) };
    return name === "string" ? { value: external(name) } : undefined;
  },
  fieldOf: ({ name: type, args }, name) =>
    /^(?:pair|tuple)$/.test(type) ? args[["first", "second"].indexOf(name)] : undefined,
};

const itemOf = ({ name, args }: External): Maybe => (MAP.test(name) ? external("pair", ...args) : args[0]);
