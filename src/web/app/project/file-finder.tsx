import { FileSearch } from "lucide-preact";
import { useMemo, useState } from "preact/hooks";
import type { ProjectEntry } from "../../protocol.ts";
import { compact } from "../format.ts";
import { fileHref, navigate } from "../route.ts";
import { Dot, IconButton } from "../ui/controls.tsx";
import { MOD_KEY, useShortcut } from "../ui/keys.ts";
import { Palette } from "../ui/palette.tsx";
import { filesIn, type TreeNode } from "./tree.ts";

export function FileFinder({ project, top }: { project: ProjectEntry; top: TreeNode }) {
  const [isOpen, setOpen] = useState(false);
  const files = useMemo(() => (isOpen ? filesIn(top) : []), [top, isOpen]);
  useShortcut("Mod+P", () => setOpen(true));
  return (
    <>
      <IconButton icon={FileSearch} label={`Go to file (${MOD_KEY}+P)`} onClick={() => setOpen(true)} />
      {isOpen && (
        <Palette
          label="Go to file"
          items={files}
          nameOf={({ path }) => path}
          row={({ language, tokens }, name) => (
            <>
              <Dot colour={language.colour} />
              {name}
              {tokens > 0 && <span class="figure">{compact(tokens)}</span>}
            </>
          )}
          onChoose={({ path }) => navigate(fileHref(project, path))}
          onClose={() => setOpen(false)}
        />
      )}
    </>
  );
}
