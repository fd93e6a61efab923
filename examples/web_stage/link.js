// All of the protocol that a stage needs.

const VERSION = 1;
/** Milliseconds between tries at reaching the host. */
const RETRY = 1000;

/**
 * Stays connected to a host, for ever. Calls `on.programme` as each connection opens, `on.scene`
 * for every scene, and `on.lost` with a reason. Gives a function that sends an input.
 */
export function link(address, on) {
  let socket;
  const send = (message) => {
    if (socket?.readyState === WebSocket.OPEN) socket.send(JSON.stringify(message));
  };
  const connect = () => {
    let reason = "Waiting for the show…";
    socket = new WebSocket(address);
    socket.onmessage = ({ data }) => {
      const message = JSON.parse(data);
      if (message.type === "scene") {
        on.scene(message);
      } else if (message.type === "programme") {
        // The host compares the versions, and says so if they differ.
        send({ type: "ready", version: VERSION });
        if (message.version === VERSION) on.programme(message);
      } else if (message.type === "fault") {
        reason = message.message;
      } else if (message.type === "end") {
        reason = "The show is over.";
      }
    };
    socket.onclose = () => {
      on.lost(reason);
      setTimeout(connect, RETRY);
    };
  };
  connect();
  return send;
}
