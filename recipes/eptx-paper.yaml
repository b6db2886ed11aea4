# EPT-X as in Appendix C of Kim et al. (2022). The model's defaults are the paper's; they are spelled out here.
# For the variants add config.variant=xf, xu or p1-only.
architecture: eptx
backbone: google/electra-base-discriminator
config:
  language: en
  fusion: joint
  explanation_prompt: window
  window_size: 3
  max_explanation_tokens: 40
  explanation_beams: 5
  decoder_layers: 6
  share_decoder_layers: true
  program_beams: 3
  label_smoothing: 0.01
train: [{name: pen}]
dev: [{name: pen}]
epochs: 500
batch_size: 16
optimizer: lamb
freeze_embeddings: true
trainer:
  learning_rate: 0.00176
  adam_beta1: 0.9
  adam_beta2: 0.999
  adam_epsilon: 1.0e-12
  lr_scheduler_type: linear
  warmup_steps: 0.02  # 10 epochs of 500
  max_grad_norm: 10.0
  eval_steps: 0.02
  load_best_model_at_end: false  # the authors keep the last epoch
  seed: 1
output_dir: runs/eptx-paper
