export default { output: "standalone", experimental: { authInterrupts: true } };
