package hs2d;

/** An error of the helper's own, whose message says it all. */
final class Refusal extends RuntimeException {
  Refusal(String message) {
    super(message);
  }
}
