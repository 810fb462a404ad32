import { createRemoteJWKSet, errors, type JWTVerifyGetKey, jwtVerify } from "jose";
import { UnavailableError } from "../base/errors.js";
import type { Logger } from "../base/logger.js";
import { withoutRepeats } from "../base/without-repeats.js";
import { type Authenticate, unauthenticated } from "./identity.js";

export interface JwtOptions {
  /** For HS256, HS384 and HS512. */
  secret?: string;
  jwksUrl?: string;
  issuer?: string;
  audience?: string;
}

/** Verifies a bearer token, which must have `sub` and `exp`. The user is its claims, with `sub` as `id`. */
export function jwtAuthenticator(
  { secret, jwksUrl, issuer, audience }: JwtOptions,
  logger: Logger,
): Authenticate {
  if (Boolean(secret) === Boolean(jwksUrl)) {
    throw new TypeError("To verify JWTs, give either a secret or a JWKS URL, and not both.");
  }
  // RFC 7518, section 3.2. It is the issuer's to choose, so it isn't refused.
  if (secret && Buffer.byteLength(secret) < 32)
    logger.warn({}, "the JWT secret has under 32 bytes, and could be guessed from one token");
  if (jwksUrl && !audience)
    logger.warn({}, "no JWT audience is set, so the issuer's tokens for other apps are accepted");
  const problems = withoutRepeats(logger);
  const getKey = jwksUrl ? remoteKeys(jwksUrl, problems) : () => Buffer.from(secret as string);
  const algorithms = secret ? ["HS256", "HS384", "HS512"] : undefined;

  return async (request) => {
    const token = /^Bearer +(\S+)$/i.exec(request.headers.get("authorization") ?? "")?.[1];
    if (!token) return undefined;
    try {
      const options = {
        issuer,
        audience,
        algorithms,
        requiredClaims: ["sub", "exp"],
        clockTolerance: 5,
      };
      const { payload } = await jwtVerify(token, getKey, options);
      if (typeof payload.sub === "string" && payload.sub) return { ...payload, id: payload.sub };
      throw new errors.JWTInvalid('"sub" must be a string');
    } catch (error) {
      if (error instanceof errors.JWTExpired) {
        throw unauthenticated("token_expired", "Your session has expired. Please sign in again.");
      }
      if (!(error instanceof errors.JOSEError || error instanceof TypeError)) throw error;
      // Not the message, which may quote the token's header.
      const { code = error.name, claim } = error as { code?: string; claim?: string };
      problems.warn(
        { reason: code, claim },
        "refused a token; if it is one of yours, check that it has sub and exp, and the key, issuer and audience that are set here",
      );
      throw unauthenticated("invalid_token", "Your sign-in isn't valid. Please sign in again.");
    }
  };
}

/** A key server that is down is our failure, and must not sign anybody out. */
function remoteKeys(url: string, logger: Logger): JWTVerifyGetKey {
  if (!URL.canParse(url)) throw new TypeError(`The JWKS URL "${url}" isn't a URL.`);
  const keys = createRemoteJWKSet(new URL(url));
  const aboutTheToken = [
    errors.JWKSNoMatchingKey,
    errors.JWKSMultipleMatchingKeys,
    errors.JOSENotSupported,
  ];
  return (header, token) =>
    keys(header, token).catch((error) => {
      if (aboutTheToken.some((kind) => error instanceof kind)) throw error;
      logger.error(
        { reason: error.cause?.code ?? error.message },
        "the JWKS can't be read, so signed-in users get 503; check --jwks-url or jwt.jwksUrl",
      );
      throw new UnavailableError("jwks_unavailable", error);
    });
}
