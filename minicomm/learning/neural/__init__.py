"""The LSTM, its losses and optimiser, and gradient checking."""
