# The shipped Korean model, second stage: two aids are added.
start_from: runs/nept-small-ko-stage1/final
config: {track_coverage: true, rank_from_question: true, query_loss_weight: 3.0}
train:
  - {name: written-noun-ko, weight: 4}
  - {name: generated-noun-ko}
dev:
  - {name: written-noun-ko}
epochs: 1.2
batch_size: 12
encoder_learning_rate: 1.5e-4
frozen_layers: 4
trainer:
  learning_rate: 6.0e-4
  warmup_steps: 30
  adam_beta2: 0.98
  weight_decay: 0.01
  max_grad_norm: 10.0
  eval_steps: 0.34
  seed: 2
calibrate: true
save_half: true
output_dir: runs/nept-small-ko-stage2
