import { Monitor, Moon, Sun } from "lucide-preact";
import { useState } from "preact/hooks";
import { recall, remember } from "../storage.ts";
import { IconButton } from "../ui/controls.tsx";

type Theme = "system" | "light" | "dark";

const DARK_SYSTEM = matchMedia("(prefers-color-scheme: dark)");
const ICONS = { system: Monitor, light: Sun, dark: Moon };

function chosenTheme(): Theme {
  const kept = recall("theme");
  return kept === "light" || kept === "dark" ? kept : "system";
}

function applyTheme(): void {
  const theme = chosenTheme();
  document.documentElement.dataset.theme = theme === "system" ? (DARK_SYSTEM.matches ? "dark" : "light") : theme;
}

export function followTheme(): void {
  applyTheme();
  DARK_SYSTEM.addEventListener("change", applyTheme);
}

/** The first press always changes what is seen, and the third goes back to following the system. */
function themeAfter(theme: Theme): Theme {
  const order: Theme[] = DARK_SYSTEM.matches ? ["system", "light", "dark"] : ["system", "dark", "light"];
  return order[order.indexOf(theme) + 1] ?? "system";
}

export function ThemeButton() {
  const [theme, setTheme] = useState(chosenTheme);
  const change = (): void => {
    const next = themeAfter(theme);
    remember("theme", next === "system" ? null : next);
    applyTheme();
    setTheme(next);
  };
  return <IconButton icon={ICONS[theme]} label={`Theme: ${theme}`} onClick={change} />;
}
