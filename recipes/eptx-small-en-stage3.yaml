# The shipped English model, third stage.
# The shipped weights had a slightly gentler decay until step 1,995, and until step 604 phase2_rate 0.35, swap_rate 0.15
# and asked_loss_weight 1, so expect close figures and not the same bits.
start_from: runs/eptx-small-en-stage2/final
config:
  rank_from_question: true
  asked_loss_weight: 3.0
  # Calibration keeps the first three, and fits the others from these starting values.
  ranking_weights: {both: 0.35, explanations: 0.25, text: 0.7, negative: -4.0, fractional: -1.5, repeated_candidates: -10.0}
  edit_weights: {both: 1.0, explanations: 1.0, negative: -0.5, repeated_candidates: -10.0}
train:
  - {name: pen, weight: 1.6}
  - {name: written-numeric, weight: 0.9}
  - {name: written-homework, weight: 1.5}
  - {name: generated-numeric, weight: 0.55}
  - {name: written-noun-en, weight: 1.2}
  - {name: written-noun-stories-en, weight: 1.2}
  - {name: generated-noun-en, weight: 0.6}
  - {name: written-declined, weight: 0.7}
dev:
  - {name: pen}
  - {name: written-numeric}
  - {name: written-noun-en}
  - {name: written-declined}
augmentation: {phase2_rate: 0.45, swap_rate: 0.35, blur_rate: 0.15, cut_rate: 0.03}
epochs: 4
batch_size: 16
encoder_learning_rate: 2.0e-4
frozen_layers: 3
trainer:
  learning_rate: 6.0e-4
  lr_scheduler_type: linear
  warmup_steps: 20
  adam_beta2: 0.98
  weight_decay: 0.01
  max_grad_norm: 10.0
  eval_steps: 1200
  save_steps: 50
  load_best_model_at_end: false
  max_steps: 3200
  seed: 3
calibrate: true
save_half: true
output_dir: runs/eptx-small-en-stage3
