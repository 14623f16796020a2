package example;

import java.io.DataOutputStream;
import java.io.IOException;
import java.net.ServerSocket;
import java.net.Socket;

/** Gives the next number to whoever connects. It knows nothing of Orrery. */
public final class TicketServer {
  public static final int PORT = 7000;

  private int issued;

  public static void main(String[] args) throws IOException {
    TicketServer tickets = new TicketServer();
    try (ServerSocket listener = new ServerSocket(PORT)) {
      while (true) {
        Socket socket = listener.accept();
        new Thread(() -> tickets.serve(socket)).start();
      }
    }
  }

  private void serve(Socket socket) {
    try (socket) {
      new DataOutputStream(socket.getOutputStream()).writeInt(next());
    } catch (IOException | InterruptedException e) {
      System.err.println("a client was not served: " + e);
    }
  }

  private synchronized int next() throws InterruptedException {
    int ticket = issued + 1;
    Thread.sleep(1); // stands for a write to a database
    issued = ticket;
    return ticket;
  }
}
