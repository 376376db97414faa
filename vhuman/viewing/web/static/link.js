// The connection to the stage. It comes back by itself when it is lost.

const VERSION = 1;
const SILENCE = 8000; // milliseconds without a pose, after which the connection is taken to be dead
const RECEIPTS = 4; // poses to each receipt, without which the stage sends no more

export class Link {
  #socket;
  #listeners = new Map();
  #waiting = new Map();
  #lastId = 0;
  #delay = 250;
  #heard = 0;
  #poses = null;
  #seen = 0;

  constructor() {
    if (location.search.includes("token=")) history.replaceState(null, "", location.pathname); // a cookie has it now
    this.#connect();
    setInterval(() => this.isOpen && (this.#heard += 1000) > SILENCE && this.#lose(), 1000);
  }

  get isOpen() {
    return this.#socket?.readyState === WebSocket.OPEN;
  }

  /** Call back with each message of a type, or at "close". A page that falls behind gets only the newest poses. */
  on(type, callback) {
    this.#listeners.set(type, [...(this.#listeners.get(type) ?? []), callback]);
  }

  /** Send and forget. Returns false if the message had to be dropped. */
  send(message) {
    const clear = this.isOpen && this.#socket.bufferedAmount < 1e6;
    if (clear) this.#socket.send(JSON.stringify(message));
    return clear;
  }

  /** Resolves with the reply, or rejects with the stage's error. */
  ask(message) {
    const id = ++this.#lastId;
    return new Promise((resolve, reject) => {
      if (this.send({ ...message, id })) this.#waiting.set(id, { resolve, reject });
      else reject(new Error("The stage is not connected."));
    });
  }

  #connect() {
    this.#heard = this.#seen = 0;
    this.#socket = new WebSocket(`${location.origin.replace("http", "ws")}/ws`);
    this.#socket.onopen = () => this.#acknowledge();
    this.#socket.onmessage = ({ data }) => this.#receive(data);
    this.#socket.onclose = () => this.#lose();
  }

  #acknowledge() {
    this.#socket.send(JSON.stringify({ type: "seen", poses: this.#seen }));
  }

  #lose() {
    this.#socket.onmessage = this.#socket.onclose = null;
    this.#socket.close();
    for (const { reject } of this.#waiting.values()) reject(new Error("The connection to the stage was lost."));
    this.#waiting.clear();
    this.#tell({ type: "close" });
    setTimeout(() => this.#connect(), this.#delay);
    this.#delay = Math.min(2 * this.#delay, 3000);
  }

  #receive(text) {
    this.#heard = 0;
    if (text.startsWith('{"type":"poses"')) {
      if (this.#poses === null) setTimeout(() => this.#tellPoses());
      this.#poses = text;
      if (++this.#seen % RECEIPTS === 0) this.#acknowledge();
      return;
    }
    const message = JSON.parse(text);
    if (message.type === "hello") {
      this.#delay = 250;
      if (message.version !== VERSION) return location.reload();
    }
    const asked = message.type === "reply" && this.#waiting.get(message.id);
    if (!asked) return this.#tell(message);
    this.#waiting.delete(message.id);
    if (message.ok) asked.resolve(message);
    else asked.reject(new Error(message.error));
  }

  #tellPoses() {
    const text = this.#poses;
    this.#poses = null;
    this.#tell(JSON.parse(text));
  }

  #tell(message) {
    for (const callback of this.#listeners.get(message.type) ?? []) callback(message);
  }
}
