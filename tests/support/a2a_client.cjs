// The official JavaScript client sends a text, prints its task, and prints it again once it has ended.
// TOKEN=... node a2a_client.cjs PREFIX DOOR TEXT
const [prefix, door, text] = process.argv.slice(2);
const load = require("node:module").createRequire(`${prefix}/`);
const { AgentCard, SendMessageRequest, Task, TaskState } = load("@a2a-js/sdk");
const { ClientFactory, DefaultAgentCardResolver, JsonRpcTransportFactory } = load("@a2a-js/sdk/client");
const say = (value) => console.log(JSON.stringify(value));

const fetchImpl = (url, options) =>
  fetch(url, { ...options, headers: { ...options?.headers, Authorization: `Bearer ${process.env.TOKEN}` } });

async function main() {
  const factory = new ClientFactory({
    transports: [new JsonRpcTransportFactory({ fetchImpl })],
    cardResolver: new DefaultAgentCardResolver({ fetchImpl }),
  });
  const client = await factory.createFromUrl(door);
  say(AgentCard.toJSON(await client.getAgentCard()));

  const message = { messageId: crypto.randomUUID(), role: "ROLE_USER", parts: [{ text }] };
  let task = await client.sendMessage(SendMessageRequest.fromJSON({ message }));
  say(Task.toJSON(task));
  while ([TaskState.TASK_STATE_SUBMITTED, TaskState.TASK_STATE_WORKING].includes(task.status.state)) {
    await new Promise((resume) => setTimeout(resume, 100));
    task = await client.getTask({ id: task.id });
  }
  say(Task.toJSON(task));
  say((await client.listTasks({})).tasks.map(({ id }) => id));
  say(await client.cancelTask({ id: task.id }).catch((error) => error.name));
}

main();
