package example;

/** A customer's request, which the account sends back as its receipt. */
public record Deposit(String customer, int number) {}
