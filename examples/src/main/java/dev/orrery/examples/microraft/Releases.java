package dev.orrery.examples.microraft;

import dev.orrery.World;
import dev.orrery.examples.support.ReleaseLoader;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The MicroRaft releases whose jars the build puts among the resources. */
final class Releases {
  private static final Map<String, Server.Factory> LOADED = new ConcurrentHashMap<>();

  private Releases() {}

  /** The release that the parameter {@code version} names. */
  static Server.Factory chosen(World world) {
    String version = world.option("version", "the MicroRaft release", "0.9", "0.7", "0.5");
    return LOADED.computeIfAbsent(version, Releases::load);
  }

  /** A new loader of a release and of the subpackage that is written against it. */
  static ReleaseLoader loader(String version, String subpackage) {
    List<String> jars =
        List.of("jars/microraft-" + version + ".jar", "jars/slf4j-api.jar", "jars/slf4j-nop.jar");
    return new ReleaseLoader(
        Releases.class, Releases.class.getPackageName() + "." + subpackage, jars);
  }

  private static Server.Factory load(String version) {
    return loader(version, "adapter").create("ServerFactory", Server.Factory.class);
  }
}
