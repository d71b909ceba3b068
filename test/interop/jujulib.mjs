// Drives Canonical's JavaScript client. It reads a job from standard input, as
// jujulib_test.go writes it, and answers in JSON on standard output.
import { readFileSync } from "node:fs";
import WebSocket from "ws";
import { connectAndLogin } from "@canonical/jujulib/dist/api/client.js";
import Application from "@canonical/jujulib/dist/api/facades/application/index.js";
import ApplicationOffers from "@canonical/jujulib/dist/api/facades/application-offers/index.js";
import Client from "@canonical/jujulib/dist/api/facades/client/index.js";

const job = JSON.parse(readFileSync(0, "utf8"));
const logouts = [];

async function login(controller, path) {
  class Socket extends WebSocket {
    constructor(url) {
      super(url, { ca: controller.ca, servername: "juju-apiserver" });
    }
  }
  const { conn, logout } = await connectAndLogin(
    `wss://${controller.address}${path}`,
    { wsclass: Socket, facades: [Application, ApplicationOffers, Client] },
    { username: controller.user, password: controller.password },
    job.clientVersion,
  );
  logouts.push(logout);
  return conn.facades;
}

// The library passes on an item's error as if it were a result.
function only({ results }) {
  if (results?.length !== 1 || results[0].error) {
    throw new Error(`want one good result, got ${results?.length}: ${results?.[0]?.error?.message}`);
  }
  return results[0];
}

const { applicationOffers } = await login(job.offering, "/api");
const { application, client } = await login(job.consuming, `/model/${job.consuming.model}/api`);
const url = "admin/db.postgresql";

async function relate() {
  only(await applicationOffers.offer({
    Offers: [{
      "model-tag": `model-${job.offering.model}`,
      "offer-name": "postgresql",
      "application-name": "postgresql",
      endpoints: { database: "database" },
    }],
  }));
  only(await applicationOffers.modifyOfferAccess({
    changes: [{ "user-tag": "user-bob", action: "grant", access: "consume", "offer-url": url }],
  }));
  const details = only(await applicationOffers.getConsumeDetails({ "offer-urls": { "offer-urls": [url] } }));
  only(await application.consume({
    args: [{
      ...details.offer,
      "offer-url": `north:${url}`,
      macaroon: details.macaroon,
      "external-controller": details["external-controller"],
    }],
  }));
  await application.addRelation({ endpoints: ["sysbench:postgresql", "postgresql:database"] });
}

async function read() {
  const owner = applicationOffers.VERSION >= 6 ? "model-qualifier" : "owner-name";
  const offer = only(await applicationOffers.listApplicationOffers({ Filters: [{ [owner]: "admin", "model-name": "db" }] }));
  const status = await client.fullStatus({ patterns: [] });
  return [
    `offer ${offer["offer-url"]} of ${offer["application-name"]}:${offer.endpoints.map((e) => e.name)}`,
    `bob may ${offer.users.find((u) => u.user === "bob")?.access}`,
    ...offer.connections.map((c) => `connection from ${c["source-model-tag"]} to ${c.endpoint} is ${c.status.status}`),
    ...Object.entries(status["remote-applications"]).map(([name, saas]) => `saas ${name} is ${saas["offer-url"]}`),
    ...status.relations.map((r) => `relation ${r.key} is ${r.status.status}`),
  ];
}

if (job.relate) {
  await relate();
}
console.log(JSON.stringify(await read()));
logouts.forEach((logout) => logout());
