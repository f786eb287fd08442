// A program that uses the installed package, for test_package.py.

import { connect } from "tessera-sdk/greed";

const [address, name, task] = process.argv.slice(2);
const session = await connect(address, { name }).catch((error) => console.log(`${error.code}: ${error}`));
if (task === "survive") {
  let isLost = false;
  session.on("lost", () => {
    isLost = true;
  });
  const before = session.lastConfirmed;
  const turns = [];
  // More than a window's worth is waiting whenever the gateway dies.
  while (!isLost) {
    turns.push(session.wait());
    await turns.at(-12);
    if (turns.length === 15) console.log("playing");
  }
  const outcomes = await Promise.all(turns);
  await session.quit();
  // A new login is told the server's own count.
  const again = await connect(address, { token: session.token });
  await again.quit();
  console.log(JSON.stringify({ outcomes, applied: again.lastConfirmed - before }));
}
await session?.quit();
