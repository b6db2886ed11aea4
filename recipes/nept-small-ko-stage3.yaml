# The shipped Korean model, third stage.
start_from: runs/nept-small-ko-stage2/final
# Ninety dev problems are too few to calibrate on, so the confidence is the program's own probability.
config: {confidence_weights: null, solved_threshold: 0.6}
train:
  - {name: written-workbook-ko}
  - {name: written-noun-ko, weight: 0.6}
  - {name: generated-noun-ko, weight: 0.12}
dev:
  - {name: written-noun-ko}
epochs: 4.5
batch_size: 12
encoder_learning_rate: 1.5e-4
frozen_layers: 3
trainer:
  learning_rate: 5.0e-4
  warmup_steps: 30
  adam_beta2: 0.98
  weight_decay: 0.01
  max_grad_norm: 10.0
  eval_steps: 0.5
  seed: 3
save_half: true
output_dir: runs/nept-small-ko-stage3
