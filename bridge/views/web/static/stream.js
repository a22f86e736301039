// Follows the daemon's frames, notices when they stop, and reconnects.

const STALE_MS = 700;
const RETRY_MS = 500;
const GIVE_UP_MS = 3000; // a link that Wi-Fi has dropped never closes by itself
export const WAITING = "Waiting for cabbridge";
const address = new URL("frames", location.href);

// Returns why the stream cannot be opened, or null. It asks by plain HTTP, because a WebSocket hides why it
// was refused, and browsers delay one that keeps failing.
async function obstacle() {
  const request = new AbortController();
  setTimeout(() => request.abort(), GIVE_UP_MS);
  try {
    const response = await fetch(address, { signal: request.signal });
    const text = await response.text();
    return response.ok ? null : text;
  } catch {
    return WAITING;
  }
}

function listenUntilLost(onFrame, onOutage) {
  return new Promise((resolve) => {
    const socket = new WebSocket(address.href.replace(/^http/, "ws"));
    let timers = [];
    const lose = () => {
      timers.forEach(clearTimeout);
      socket.onmessage = socket.onclose = null;
      socket.close();
      onOutage(WAITING);
      resolve();
    };
    const restartTimers = () => {
      timers.forEach(clearTimeout);
      timers = [setTimeout(onOutage, STALE_MS, WAITING), setTimeout(lose, GIVE_UP_MS)];
    };
    restartTimers();
    socket.onclose = lose;
    socket.onmessage = ({ data }) => {
      restartTimers();
      onFrame(JSON.parse(data));
    };
  });
}

export async function follow(onFrame, onOutage) {
  for (;;) {
    const reason = await obstacle();
    if (reason) onOutage(reason);
    else await listenUntilLost(onFrame, onOutage);
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
  }
}
