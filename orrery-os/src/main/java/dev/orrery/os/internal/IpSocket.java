package dev.orrery.os.internal;

/** The base of TCP and UDP sockets: their addresses. */
abstract class IpSocket extends Socket {
  final IpStack stack;
  int localAddress;
  int localPort;
  int remoteAddress;
  int remotePort;

  IpSocket(IpStack stack, int sendBuffer, int receiveBuffer) {
    super(sendBuffer, receiveBuffer);
    this.stack = stack;
  }

  /** Whether it is bound to an address that packets were sent to. */
  final boolean listensAt(int address) {
    return localAddress == Ipv4.ANY || localAddress == address;
  }

  /** See {@link SocketCalls#bind}. */
  abstract void bind(int address, int port) throws ErrnoException;

  /** Fixes the other end, and binds this one if it is not bound. Says whether that is all. */
  abstract boolean connect(int address, int port) throws ErrnoException;
}
