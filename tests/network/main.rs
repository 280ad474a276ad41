//! Jobs between real daemons, over links that are reset, silenced, flooded and watched.

#[allow(dead_code, reason = "these tests need only a part of the launch tests' fixtures")]
#[path = "../launch/fixtures.rs"]
mod fixtures;
mod floods;
mod launcher;
mod links;
mod loans;
mod relay;
mod relayed;
mod resets;
#[path = "../support/mod.rs"]
mod support;
mod windows;
