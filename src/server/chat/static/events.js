// Server-sent events from a response. The browser's EventSource can neither POST nor send a token.

export async function* eventsOf(response) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  let name = "";
  let data = [];
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const lines = (unfinished + chunk.value).split(/\r?\n/);
    unfinished = lines.pop();
    for (const line of lines) {
      if (line.startsWith("event:")) name = line.slice("event:".length).trim();
      else if (line.startsWith("data:")) data.push(line.slice("data:".length));
      else if (line === "") {
        const json = data.join("\n").trim();
        if (json) yield { name, data: JSON.parse(json) };
        [name, data] = ["", []];
      }
    }
  }
}
