//! Follows a server to another path of its own, such as from `/mcp` to `/mcp/`.

use super::{Client, McpError};
use crate::platform::{HttpRequest, HttpResponse};
use url::Url;

const HOPS: usize = 3;

impl Client<'_> {
    pub(super) async fn send(&self, mut request: HttpRequest) -> Result<HttpResponse, McpError> {
        let mut hops = 0..HOPS;
        loop {
            let response = self.platform.send(request.clone()).await.map_err(|_| McpError::Unreachable)?;
            let Some((url, _)) = next_url(&request.url, &response).zip(hops.next()) else {
                return Ok(response);
            };
            self.cache.keep_url(self.server, url.clone());
            request.url = url;
        }
    }
}

/// Only the path and query are taken, so the server's headers go nowhere else. After a 302 or 303, a call may have run.
fn next_url(from: &str, response: &HttpResponse) -> Option<String> {
    let location = response.header("location").filter(|_| matches!(response.status, 301 | 307 | 308))?;
    let mut url = Url::parse(from).ok()?;
    let named = url.join(location).ok()?;
    // Behind a proxy that ends TLS, a server takes its own scheme for http.
    let is_own = named.origin() == url.origin()
        || named.scheme() == "http" && (named.host(), named.port()) == (url.host(), url.port());
    url.set_path(named.path());
    url.set_query(named.query());
    is_own.then(|| url.into())
}
