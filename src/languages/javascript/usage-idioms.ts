// Calls whose meaning comes from a library: wrapped components, lazy imports and stores.
import type { Syntax } from "../shared/syntax-tree.ts";
import { anonymous, type Builder, functionType, unwritten } from "../shared/usage-builder.ts";
import { CALL_MEMBER, type ExprId, isInvocation, isMention, NONE } from "../shared/usage-form.ts";

const WRAPS_FUNCTION = /^(?:memo|forwardRef|observer|defineComponent|debounce|throttle)$/;
const WRAPS_COMPONENT = /^(?:with[A-Z]\w*|connect|inject|styled)$/;
const LOADS_LAZILY = /^(?:lazy|dynamic|loadable|defineAsyncComponent)$/;
const STORE_LIBRARY = /^(?:zustand|pinia)\b/;

/** The name that a call ends up calling: `connect` in `redux.connect(a)(b)`. */
function calledName(call: Syntax): Syntax | undefined {
  let callee = call.field("function");
  while (callee?.type === "call_expression") callee = callee.field("function");
  return callee?.type === "identifier" ? callee : callee?.field("property");
}

function isFromStoreLibrary(name: string, b: Builder): boolean {
  const declaration = b.visible(name);
  const imported = b.usage.exprs[declaration?.kind === "import" ? (declaration.values?.[0] ?? NONE) : NONE];
  const module = imported?.[0] === "member" ? b.usage.exprs[imported[4]] : undefined;
  return module?.[0] === "module" && STORE_LIBRARY.test(module[1]);
}

/** A hook that gives the state, or what a selector picks from it. Middleware takes the initialiser first. */
function storeOf(node: Syntax, given: ExprId, b: Builder): ExprId {
  let initialiser = given;
  for (let call = b.usage.exprs[given]; isInvocation(call); call = b.usage.exprs[initialiser])
    initialiser = call[2][0] ?? NONE;
  const isOptions = b.usage.exprs[initialiser]?.[0] === "instance";
  const state = isOptions ? b.member(initialiser, unwritten("actions")) : b.add(["call", initialiser, [], []]);
  return b.instance(
    b.type(anonymous(node), "type", {}, (owner) =>
      b.members({ owner }, () => {
        b.function(unwritten("getState"), { type: state }, () => {});
        b.function(unwritten(CALL_MEMBER), {}, (hook) => {
          b.generic(unwritten("Picked"), { values: [state] });
          hook.type = b.instance(b.name(unwritten("Picked")));
          b.parameter(unwritten("selector"), {
            type: functionType(node, [state], { type: hook.type }, b),
            isOptional: true,
          });
        });
      }),
    ),
  );
}

/** What a call stands for, where that is not simply its result. */
export function idiomOf(node: Syntax, args: ExprId[], b: Builder): ExprId | undefined {
  const [name = "", [first]] = [calledName(node)?.text, args];
  if (first === undefined) return undefined;
  const given = b.usage.exprs[first];
  if (WRAPS_FUNCTION.test(name) && !isInvocation(given)) return first;
  if (WRAPS_COMPONENT.test(name) && isMention(given) && /^[A-Z][a-z]/.test(given[1])) return first;
  if (/^(?:create|createStore|defineStore)$/.test(name) && isFromStoreLibrary(name, b))
    return storeOf(node, args.at(-1) ?? NONE, b);
  const [, source, picked] =
    (LOADS_LAZILY.test(name) && /\bimport\([^"']*["']([^"']+)["']\s*\)(?:\s*\.then\([^.]*\.(\w+))?/.exec(node.text)) ||
    [];
  if (source === undefined) return undefined;
  const module = b.add(["module", source]);
  return picked ? b.member(module, unwritten(picked)) : module;
}
