// The few labels that the panel needs before the rest of it has loaded.

export const FRAME = {
  title: "Assistant",
  open: "Open the assistant",
  close: "Close the assistant",
  noUser: "The assistant has not been set up: it needs a user or a client.",
  notLoaded: "The assistant could not be loaded, so check your connection and try again.",
  retry: "Retry",
  message: "Message",
  placeholder: "Ask anything",
  drop: "Drop to attach",
};

export type FrameLabel = keyof typeof FRAME;
