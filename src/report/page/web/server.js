// Requests to `oddnote review`. Each carries the token, and names the report that this page shows.
import { stamp } from "./data.js";

const token = new URLSearchParams(location.search).get("token");

export function address(path, parameters = {}) {
  return `${path}?${new URLSearchParams({ ...parameters, report: stamp, token })}`;
}

/** Posts `body` if there is one. It fails with a message for people. */
export async function ask(path, parameters, body) {
  const posting = body && {
    method: "POST",
    body: JSON.stringify(body),
    headers: { "Content-Type": "application/json" },
  };
  const response = await fetch(address(path, parameters), posting).catch(() => {
    throw new Error("the server does not answer; start oddnote review again");
  });
  const answer = await response.json().catch(() => ({ error: "the answer was cut off" }));
  if (!response.ok || answer.error) throw new Error(answer.error);
  return answer;
}
