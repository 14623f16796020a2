package dev.orrery.os.internal;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class ResolverTest {
  private final Resolver resolver = new FakeNetwork(1).b.kernel.resolver();

  @Test
  void knowsTheHostsAndLocalhostInAnyCase() {
    assertThat(resolver.ownAddress()).isEqualTo(0x0a00_0002);
    assertThat(resolver.addressOf("C")).hasValue(0x0a00_0003);
    assertThat(resolver.addressOf("LocalHost")).hasValue(Ipv4.LOOPBACK);
    assertThat(resolver.nameOf(0x0a00_0001)).hasValue("a");
    assertThat(resolver.nameOf(Ipv4.LOOPBACK)).hasValue("localhost");
  }

  @Test
  void knowsNothingElse() {
    assertThat(resolver.addressOf("d")).isEmpty();
    assertThat(resolver.nameOf(0x0a00_0000)).isEmpty();
    assertThat(resolver.nameOf(0x0a00_0004)).isEmpty();
  }
}
