import { render } from "preact";
import { call, Unauthorized } from "./api/client.ts";
import { App } from "./shell/app.tsx";
import { followTheme } from "./shell/theme.tsx";
import { adoptToken } from "./shell/unlock.tsx";
import { recall, remember } from "./storage.ts";

// Taken out of the address at once, so that a copied address is safe to share.
if (location.search) {
  const [link, known] = [location.href, recall("token")];
  history.replaceState(null, "", `/${location.hash}`);
  adoptToken(link);
  if (known && known !== recall("token"))
    await call("explorer/session", {}).catch((error) => error instanceof Unauthorized && remember("token", known));
}
followTheme();
render(<App />, document.getElementById("app") as HTMLElement);
