# ept-paper.yaml at a size for one CPU core: a smaller encoder, fewer epochs, a higher rate and no dropout.
architecture: nept
backbone: sentence-transformers/all-MiniLM-L6-v2
encoder_config: {hidden_dropout_prob: 0.0, attention_probs_dropout_prob: 0.0}
config: {language: en, noun_operators: false}
train: [{name: pen}]
epochs: 20
batch_size: 16
optimizer: lamb
trainer:
  learning_rate: 0.004
  adam_epsilon: 1.0e-12
  warmup_steps: 0.04
  max_grad_norm: 10.0
  bf16: true
  save_steps: 200
  seed: 1
output_dir: runs/ept-minilm
