# The shipped English model, second stage: three aids are added, still at a constant learning rate.
start_from: runs/eptx-small-en-stage1/final
config: {track_coverage: true, word_skip: 0.5, query_loss_weight: 5.0}
train:
  - {name: pen, weight: 1.5}
  - {name: written-numeric}
  - {name: generated-numeric, weight: 0.7}
  - {name: written-noun-en, weight: 1.5}
  - {name: generated-noun-en}
  - {name: written-declined, weight: 0.6}
dev:
  - {name: pen}
  - {name: written-noun-en, limit: 50}
augmentation: {phase2_rate: 0.3, swap_rate: 0.15, blur_rate: 0.15, cut_rate: 0.03}
epochs: 1.5
batch_size: 16
encoder_learning_rate: 2.0e-4
frozen_layers: 3
trainer:
  learning_rate: 6.0e-4
  lr_scheduler_type: constant_with_warmup
  warmup_steps: 20
  adam_beta2: 0.98
  weight_decay: 0.01
  max_grad_norm: 10.0
  eval_steps: 400
  save_steps: 50
  load_best_model_at_end: false
  max_steps: 550
  seed: 2
output_dir: runs/eptx-small-en-stage2
