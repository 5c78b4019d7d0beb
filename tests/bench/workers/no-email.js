// Bare workerd has no `cloudflare:email`, which the agents package imports and this run never uses.
export class EmailMessage {}
