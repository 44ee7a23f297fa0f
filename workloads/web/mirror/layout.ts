export const MIRROR_FILE = "mirror.json";
export const BODIES_FOLDER = "bodies";
export const BODY_NAME = /^[0-9a-f]{64}$/;
