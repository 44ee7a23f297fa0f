import { CIPHERS, type Cipher, cipherFactor } from "../../harness/lab/tls-factors.js";
import { type Levels, optionalSettingOf } from "../../harness/study/factor.js";

/** The directive for the cell's version of TLS. */
export function cipherLine(settings: Levels, cipher: Cipher): string {
  const { suite, ending } = CIPHERS[cipher];
  return settings.tls === "1.2"
    ? `ssl_ciphers ECDHE-ECDSA-${ending}:ECDHE-RSA-${ending};`
    : `ssl_conf_command Ciphersuites ${suite};`;
}

export function tlsLines(settings: Levels): string[] {
  const cipher = optionalSettingOf(settings, cipherFactor);
  return [
    // nginx refuses to listen for QUIC if ssl_protocols lacks TLS 1.3.
    ...(settings.tls === "1.2" ? ["ssl_conf_command MaxProtocol TLSv1.2;"] : []),
    ...(settings.tls === "1.3" ? ["ssl_protocols TLSv1.3;"] : []),
    ...(cipher ? [cipherLine(settings, cipher)] : []),
  ];
}
