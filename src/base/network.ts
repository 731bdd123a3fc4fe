/** Whether a host name or address, as a URL or a flag spells it, means this machine. */
export function isLoopback(host: string): boolean {
  return /^(127(\.\d+){3}|([\w-]+\.)*localhost\.?|\[?::1\]?|\[::ffff:7f\w\w:\w+\])$/i.test(host);
}

/** `fetch`, except that what is meant for this machine never goes through a proxy. */
export function request(url: string | URL, init: RequestInit): Promise<Response> {
  const { hostname } = new URL(url);
  const isLocal = isLoopback(hostname) || hostname === "0.0.0.0" || hostname === "[::]";
  return fetch(url, { ...init, ...(isLocal && { proxy: false }) });
}
