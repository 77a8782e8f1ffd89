// An MCP client on the TypeScript SDK, driven by lines of JSON: node mcp_client.cjs PREFIX (URL | COMMAND ARGS...)
const [prefix, target, ...args] = process.argv.slice(2);
const load = require("node:module").createRequire(`${prefix}/`);
const sdk = (name) => load(`@modelcontextprotocol/sdk/client/${name}.js`);
const lines = require("node:readline").createInterface({ input: process.stdin })[Symbol.asyncIterator]();
const say = (message) => console.log(JSON.stringify(message));
const hear = async () => JSON.parse((await lines.next()).value ?? "null");

const kept = {};
const redirectUrl = "http://localhost:49152/callback";
const authProvider = {
  redirectUrl,
  clientMetadata: { client_name: "TypeScript SDK", redirect_uris: [redirectUrl] },
  clientInformation: () => kept.client,
  saveClientInformation: (client) => (kept.client = client),
  tokens: () => kept.tokens,
  saveTokens: (tokens) => (kept.tokens = tokens),
  codeVerifier: () => kept.verifier,
  saveCodeVerifier: (verifier) => (kept.verifier = verifier),
  redirectToAuthorization: (url) => say({ open: url }),
};

async function transport() {
  if (!target.startsWith("http")) {
    return new (sdk("stdio").StdioClientTransport)({ command: target, args, env: process.env });
  }
  const overHttp = () => new (sdk("streamableHttp").StreamableHTTPClientTransport)(new URL(target), { authProvider });
  const first = overHttp();
  await newClient().connect(first).catch((error) => {
    if (!(error instanceof sdk("auth").UnauthorizedError)) throw error;
  });
  await first.finishAuth((await hear()).code);
  return overHttp();
}

const newClient = () => new (sdk("index").Client)({ name: "typescript-sdk", version: "1.0" });

(async () => {
  const client = newClient();
  await client.connect(await transport());
  say({ instructions: client.getInstructions(), ...(await client.listTools()) });
  for (let asked; (asked = await hear()); ) say(await client.callTool(asked.params));
  await client.close();
})();
