import type { Definition } from "../../languages/shared/facts.ts";

/** Annotations that describe a definition, and hand it to no framework. */
const INERT =
  /(?:@|#\[|\[)(?:\w+\.)*(?:staticmethod|classmethod|property|cached_property|dataclass|final|lru_cache|cache|contextmanager|wraps|derive|inline|must_use|allow|doc|Deprecated|Obsolete|SuppressWarnings|Suppress|Nullable|NonNull|NotNull|JvmStatic|JvmOverloads)\b(?:\((?:[^()]|\([^()]*\))*\))?\]?/g;
const BY_CONVENTION = /(?:Controller|Middleware|Migration|Startup|Hub|PageModel)$/;

/** Whether a framework is likely to find it by its annotations or its name. */
export function isFrameworkHook({ decorators = "", shortName, kind }: Definition): boolean {
  return decorators.replace(INERT, "").trim() !== "" || (kind === "class" && BY_CONVENTION.test(shortName));
}
