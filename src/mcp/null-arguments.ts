/** Some clients send null for no arguments, which the SDK would refuse before any handler of ours saw the call. */
export function dropNullArguments(message: unknown): void {
  const params = (message as { params?: { arguments?: unknown } } | null)?.params;
  if (params?.arguments === null) params.arguments = undefined;
}
