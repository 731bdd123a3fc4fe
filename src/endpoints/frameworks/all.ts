import type { Framework } from "../source.ts";
import { aspnet } from "./aspnet.ts";
import { axum } from "./axum.ts";
import { brokers } from "./brokers.ts";
import { channels } from "./channels.ts";
import { controllers } from "./controllers.ts";
import { conventions } from "./conventions.ts";
import { django } from "./django.ts";
import { environment } from "./environment.ts";
import { eventBuses } from "./event-buses.ts";
import { express } from "./express.ts";
import { flask } from "./flask.ts";
import { go } from "./go.ts";
import { httpClients } from "./http-clients.ts";
import { kiota } from "./kiota.ts";
import { ktor } from "./ktor.ts";
import { laravel } from "./laravel.ts";
import { next } from "./next.ts";
import { openapi } from "./openapi.ts";
import { proxies } from "./proxies.ts";
import { rails } from "./rails.ts";
import { vertx } from "./vertx.ts";

/** The first that finds a site in a call has it. */
export const FRAMEWORKS: readonly Framework[] = [
  express,
  next,
  flask,
  django,
  go,
  controllers,
  conventions,
  aspnet,
  ktor,
  vertx,
  rails,
  laravel,
  axum,
  openapi,
  channels,
  brokers,
  eventBuses,
  environment,
  proxies,
  kiota,
  httpClients,
];

/** Those that can find a route, an RPC's server or a consumer. Following clients' URLs costs the most. */
export const SERVING_FRAMEWORKS = FRAMEWORKS.filter((each) => ![httpClients, kiota, environment].includes(each));
