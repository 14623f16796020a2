package dev.orrery.cases.zookeeper;

import dev.orrery.Program;

/** Puts a release of ZooKeeper beneath a program. */
public final class ZooKeeperJars {
  private ZooKeeperJars() {}

  /** The program with the jars and settings that servers and clients need. */
  public static Program beneath(Program program, String version) {
    return program
        .dependencies(
            "org.apache.zookeeper:zookeeper:" + version,
            "io.dropwizard.metrics:metrics-core:4.1.12.1",
            "org.xerial.snappy:snappy-java:1.1.10.5")
        .property("zookeeper.admin.enableServer", "false")
        .property("zookeeper.jmx.log4j.disable", "true")
        .property("zookeeper.sasl.client", "false")
        .property("zookeeper.preAllocSize", "16")
        // ZooKeeper syncs its files and never their directories, so it counts on ext4.
        .with(Program.Option.JOURNALING_FILE_SYSTEM, Program.Option.NO_ASSERTIONS);
  }
}
