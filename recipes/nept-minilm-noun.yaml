# nept-paper-noun.yaml at a size for one CPU core, with a fresh decoder. All five folds: eptx cross-validate THIS_FILE
# Noun-MWP's licence is non-commercial, so never ship these weights.
architecture: nept
backbone: sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2
encoder_config: {hidden_dropout_prob: 0.0, attention_probs_dropout_prob: 0.0}
keep_tokens: '▁?(?:[가-힣]+|[!-~×÷°℃²³·…‘’“”㉠-㉭①-⑩ᄀ-ᄒ]|[0-9]{2}|0{3}|10{2,3}|[kcm][mgl]|mL|\([가-힣]\))?'
config: {language: ko, noun_operators: true, label_smoothing: 0.1, program_beams: 1}
train: [{name: noun-mwp-fold0}]
epochs: 50
batch_size: 16
encoder_learning_rate: 1.0e-4
trainer:
  learning_rate: 3.0e-4
  warmup_steps: 0.05
  weight_decay: 0.01
  max_grad_norm: 10.0
  bf16: true
  eval_strategy: "no"
  save_steps: 200
  seed: 1
output_dir: runs/nept-minilm-noun
