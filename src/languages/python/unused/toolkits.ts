// Libraries that register no subclass, and whose calls into the project's objects can be told from a method's name.
import type { Codebase } from "../../shared/unused/conventions.ts";

/** Any library may call a method whose name is one word, such as `render`, `_quit` or `paintEvent`. */
const calling = (compounds = "(?!)"): RegExp => new RegExp(`^(?:_*[^_]+_*|${compounds})$`);

const URWID = [
  String.raw`_\w+|\w+_(?:pop_up|position|child|sibling|inorder|values|callback)|(?:load|calculate|toggle)_\w+`,
  String.raw`(?:[gs]et_)?(?:focus(?:_(?:part|path|col|column|cell|item|widgets|valign|home|end))?|\w+_(?:widget|map|mode|widths?|sizes?)|(?:edit_)?text|edit_pos|state|label|caption)`,
  String.raw`get_(?:cursor_coords|pref_col|pop_up_parameters|line_translation|next|prev|child_\w+|display_text|indent_cols)`,
  "get_(?:depth|key|node|parent|root|value|item_rows|scrollpos|visible_amount|first_visible_pos|cols_rows|input)",
  "(?:set|require|supports)_(?:layout|data|scale|completion|scrollpos|relative_scroll|overlay_parameters|terminal_properties)",
  String.raw`mouse_event|move_cursor_to_coords|valid_char|insert_text\w*|position_coords|(?:change|shift)_focus|rows_max`,
  "(?:unhandled|process|parse)_input|input_filter|(?:draw|update)_screen|entering_idle|(?:un)?hook_event_loop",
  String.raw`has_children|update_\w+_(?:icon|focus)|frame_top_bottom|ignore_focus|make_cursor_visible|ends_visible|top_w\w*`,
].join("|");

/** By the start of the imported name. Other GObject libraries, and Qt Designer, are hosts that find plug-ins by their bases. */
const TOOLKITS: [modules: RegExp, called: RegExp][] = [
  // A virtual function is `do_` and its name. A signal's handler is named where it is connected.
  [
    /^gi\.repository\.(?:G[dt]k\w*|GObject|GLib|Gio|Adw|Handy|Vte|WebKit\d?|Pango)\b/,
    calling(String.raw`_?do_\w+|_convert_\w+`),
  ],
  // Qt connects `on_<object>_<signal>` by name.
  [/^(?:PyQt\d|PySide\d?|qtpy)\b(?!\.QtDesigner)/, calling(String.raw`(?:on|qt)_\w+`)],
  [/^(?:wx|weakref|json|logging|collections|functools\.partial|os|shutil|csv|datetime|random)\b/, calling()],
  // These only compare, copy or walk what they are given.
  [
    /^(?:copy|functools|itertools|heapq|bisect|dataclasses|math|time)\b/,
    /^(?:_\w+|keys|items|append|extend|insert|pop)$/,
  ],
  [/^threading\b/, calling(String.raw`_\w+|is_\w+|notify_all|wait_for`)],
  [
    /^unittest\b(?!\.mock)/,
    /^(?:_\w+|[a-z]+|(?:assert|fail|set|tear|async|add|do|enter|skip|sub|short|count|default|run)[A-Z]\w*)$/,
  ],
  [/^subprocess\b/, calling(String.raw`_\w+|send_signal`)],
  [/^[tT]kinter\b/, calling(String.raw`(?:dnd|winfo|wm|grab|wait|focus|_?report)_\w+|\w+_(?:command|event)`)],
  [/^urwid\b/, calling(URWID)],
];

/** Gives the names of the methods that a module may call, or undefined if it is not a known one. */
export function toolkitsIn({ paths, text }: Codebase): (source: string) => RegExp | undefined {
  // With this import, PySide spells its methods as Python does.
  const isRespelled = paths.some((path) => text(path).includes("from __feature__ import"));
  return (source) =>
    isRespelled && source.startsWith("PySide") ? undefined : TOOLKITS.find(([modules]) => modules.test(source))?.[1];
}
