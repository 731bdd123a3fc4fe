import { render } from "preact";
import { App } from "./shell/app.tsx";
import { followTheme } from "./shell/theme.tsx";
import { adoptToken } from "./shell/unlock.tsx";

// Taken out of the address at once, so that a copied address is safe to share.
if (location.search) {
  adoptToken(location.href);
  history.replaceState(null, "", `/${location.hash}`);
}
followTheme();
render(<App />, document.getElementById("app") as HTMLElement);
