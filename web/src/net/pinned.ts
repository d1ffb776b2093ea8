// Node's transport. A name is looked up once, and the connection goes to the very address that was checked, so a name
// that changes its answer gains nothing. TLS still checks the certificate against the name.
import type { IncomingMessage } from "node:http";
import type { Socket } from "node:net";
import { Failed } from "./failure.ts";
import { type Guard, parse } from "./guard.ts";
import { ACCEPT, type Transport } from "./page.ts";

/** All that touches the network, so that tests can stand in for it. */
export interface Network {
  resolve(name: string): Promise<string[]>;
  connect(address: string, port: number): Socket;
  /** This computer's addresses, each with its network's prefix length: "192.0.2.7/24". */
  ownNetworks(): string[];
  /** The certificate authority to trust in place of Node's. */
  ca?: string;
}

// Asked for at run time, because a bundler would try to resolve an import.
const builtin: NodeJS.Process["getBuiltinModule"] = (name: string) => process.getBuiltinModule(name) as never;

const realNetwork: Network = {
  resolve: async (name) => (await builtin("dns").promises.lookup(name, { all: true })).map(({ address }) => address),
  connect: (host, port) => builtin("net").connect({ host, port }),
  ownNetworks: () =>
    Object.values(builtin("os").networkInterfaces()).flatMap((all = []) => all.flatMap(({ cidr }) => cidr ?? [])),
};

/** How long one of several addresses gets to accept a connection. */
const CONNECT_SECONDS = 3;

export function pinnedTransport(guard: Guard, modelUrl: string | undefined, network = realNetwork): Transport {
  return async (url, signal) => {
    const addresses = await checkedAddresses(url, guard, modelUrl, network);
    const secure = url.protocol === "https:";
    const tcp = await connect(addresses, Number(url.port || (secure ? 443 : 80)), network, signal);
    const host = bareHost(url);
    const servername = builtin("net").isIP(host) ? undefined : host;
    const socket = secure ? builtin("tls").connect({ socket: tcp, host, servername, ca: network.ca }) : tcp;
    const response = await new Promise<IncomingMessage>((resolve, reject) => {
      const headers = {
        host: url.host,
        accept: ACCEPT,
        "accept-encoding": "gzip, br",
        "user-agent": "Mozilla/5.0 (compatible; Alidade)",
      };
      const options = { path: url.href.slice(url.origin.length), headers, signal, createConnection: () => socket };
      builtin("http").get(options, resolve).on("error", reject);
    });
    return { status: response.statusCode ?? 0, header: (name) => response.headers[name], body: unpacked(response) };
  };
}

async function checkedAddresses(url: URL, guard: Guard, modelUrl: string | undefined, network: Network) {
  const { BlockList, isIP, isIPv6 } = builtin("net");
  const family = (address: string) => (isIPv6(address) ? "ipv6" : "ipv4");
  const host = bareHost(url);
  const addresses = isIP(host) ? [host] : await network.resolve(host).catch(() => []);
  if (addresses.length === 0) throw new Failed("unknown_host");

  // A computer and its neighbours can have public addresses, and with IPv6 they usually do.
  const local = new BlockList();
  for (const own of network.ownNetworks()) {
    const [address, prefix] = own.split("/");
    local.addSubnet(address, Number(prefix), family(address));
  }
  for (const address of addresses) {
    const literal = parse(`http://${isIPv6(address) ? `[${address}]` : address}/`);
    if (!isIP(address) || !literal || !guard(literal) || local.check(address, family(address)))
      throw new Failed("not_public");
  }

  // Sites share addresses with model endpoints behind the big networks, so only a bare address is compared.
  const model = modelUrl === undefined ? undefined : parse(modelUrl);
  if (model && isIP(host)) {
    const ofModel = await network.resolve(bareHost(model)).catch((): string[] => []);
    if (ofModel.includes(host)) throw new Failed("forbidden");
  }
  return addresses;
}

/** To the first address that accepts: a network may offer IPv6 and not route it. */
async function connect(
  [address, ...others]: string[],
  port: number,
  network: Network,
  signal: AbortSignal,
): Promise<Socket> {
  signal.throwIfAborted();
  const socket = network.connect(address, port);
  signal.addEventListener("abort", () => socket.destroy());
  const timer = others.length > 0 ? setTimeout(() => socket.destroy(), CONNECT_SECONDS * 1000) : undefined;
  try {
    return await new Promise((resolve, reject) => {
      socket
        .on("connect", () => resolve(socket))
        .on("error", reject)
        .on("close", reject);
    });
  } catch (error) {
    if (others.length === 0) throw error;
    return await connect(others, port, network, signal);
  } finally {
    clearTimeout(timer);
  }
}

/** Unpacked only as far as it is read, so the size limit holds for a small download that unpacks to gigabytes. */
async function* unpacked(response: IncomingMessage): AsyncIterable<Uint8Array> {
  const encoding = response.headers["content-encoding"]?.toLowerCase() ?? "";
  const { createBrotliDecompress, createUnzip } = builtin("zlib");
  const unpack = encoding === "br" ? createBrotliDecompress : /gzip|deflate/.test(encoding) ? createUnzip : undefined;
  // An error reaches whoever reads the last stream.
  yield* unpack ? builtin("stream").pipeline(response, unpack(), () => {}) : response;
}

function bareHost(url: URL): string {
  return url.hostname.replace(/^\[|\]$/g, "");
}
