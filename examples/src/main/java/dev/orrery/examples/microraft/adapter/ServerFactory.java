package dev.orrery.examples.microraft.adapter;

import dev.orrery.examples.microraft.Server;
import dev.orrery.examples.microraft.Settings;

/** The way into this package, which is found by name. */
public final class ServerFactory implements Server.Factory {
  @Override
  public Server create(Settings settings) {
    return new EmbeddedServer(settings);
  }
}
